package dev.xop.codegen;

import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Program;
import dev.xop.ir.graph.Signature;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.CoreOp;
import dev.xop.ir.op.core.Foreign;
import dev.xop.ir.op.core.Sized;
import dev.xop.ir.op.core.Truncate;
import dev.xop.ir.source.Definition;
import dev.xop.ir.source.Span;
import dev.xop.ir.source.WrittenModule;
import dev.xop.tensor.type.Sharding;
import dev.xop.tensor.type.TensorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the output model of a module: its interface, and the blocks within it. */
final class ModuleBuilder {
    private final Program program;
    private final boolean locations;
    private final Names names = new Names();
    private final Quotations quotations = new Quotations();
    private final List<Model.Callee> functions = new ArrayList<>();
    private final Map<TensorType, String> typeTexts = new HashMap<>();

    ModuleBuilder(Program program, boolean locations) {
        this.program = program;
        this.locations = locations;
    }

    Model.Main build() {
        return program.signature().written().map(this::imported).orElseGet(this::own);
    }

    /** A module whose interface stays as it was written. */
    private Model.Main imported(WrittenModule written) {
        written.kept().forEach(quotations::mention);
        Passages passages = new Passages(this);
        List<Model.Part> opening = passages.filled(written.opening(), List.of(), List.of());
        List<Model.Part> main = passages.filled(written.main(), List.of(), List.of(program.body()));
        List<Model.Part> closing = passages.filled(written.closing(), List.of(), List.of());
        return new Model.Main(
                "", List.of(), 1, List.of(), List.of(), null, functions, surroundings(opening, main, closing));
    }

    private Model.Surroundings surroundings(List<Model.Part> opening, List<Model.Part> main, List<Model.Part> closing) {
        return new Model.Surroundings(
                quotations.definitions(Definition.Place.ALIAS),
                quotations.definitions(Definition.Place.SYMBOL),
                quotations.definitions(Definition.Place.RESOURCE),
                opening,
                main,
                closing);
    }

    private Model.Main own() {
        if (!program.signature().mesh().isEmpty()) {
            quotations.claim("@" + meshSymbol());
        }
        Signature signature = program.signature();
        Graph graph = program.body();
        Model.Block body = block(graph, define(graph.parameters()));
        List<Model.Port> arguments = new ArrayList<>();
        List<Sharding> resultShardings =
                new ArrayList<>(Collections.nCopies(graph.results().size(), Sharding.NONE));
        for (int i = 0; i < graph.parameters().size(); i++) {
            Value parameter = graph.parameters().get(i);
            Sharding sharding = signature.arguments().get(i).sharding();
            List<Model.Attribute> attributes = placement(sharding, parameter);
            signature.alias(i).ifPresent(result -> {
                if (signature.donates()) {
                    attributes.add(new Model.Attribute("aliasing", result));
                }
                resultShardings.set(result, sharding);
            });
            arguments.add(new Model.Port(names.of(parameter), type(parameter), attributes));
        }
        List<Model.Port> results = new ArrayList<>();
        for (Value result : graph.results()) {
            results.add(new Model.Port(null, type(result), placement(resultShardings.get(results.size()), result)));
        }
        return new Model.Main(
                Syntax.symbol(program.name()),
                mesh(),
                signature.deviceCount(),
                arguments,
                results,
                body,
                functions,
                surroundings(List.of(), List.of(), List.of()));
    }

    Names names() {
        return names;
    }

    Quotations quotations() {
        return quotations;
    }

    String meshSymbol() {
        return Syntax.symbol(
                program.signature().written().map(WrittenModule::mesh).orElse("mesh"));
    }

    List<Model.Group> mesh() {
        return program.signature().mesh().stream()
                .map(group -> new Model.Group(Syntax.quoted(group.name()), group.size()))
                .toList();
    }

    List<String> types(List<Value> values) {
        return Lists.map(values, this::type);
    }

    @Nullable
    String location(Span span) {
        return locations && !span.equals(Span.NONE) ? Syntax.location(span) : null;
    }

    List<Model.Port> define(List<Value> parameters) {
        return parameters.stream()
                .map(value -> new Model.Port(names.define(value), type(value), List.of()))
                .toList();
    }

    Model.Block block(Graph graph, List<Model.Port> parameters) {
        List<Model.Operation> operations = new ArrayList<>();
        for (Node node : graph.nodes()) {
            if (!(node.op() instanceof CoreOp op)) {
                throw new IllegalArgumentException(node.op() + " has not been lowered");
            }
            if (op instanceof Foreign foreign && foreign.isTie()) {
                names.alias(node.result(), node.operand(0));
            } else {
                operations.add(op.accept(new Operations(this, node, operations)));
            }
        }
        return new Model.Block(parameters, operations, names.of(graph.results()), types(graph.results()));
    }

    /** Describes a node, and names its results. */
    Model.Operation operation(
            Node node, String template, List<Value> operands, Map<String, Object> with, List<Model.Block> regions) {
        List<String> results = Lists.map(node.results(), names::define);
        return new Model.Operation(
                template,
                results,
                types(node.results()),
                names.of(operands),
                types(operands),
                with,
                regions,
                location(node.span()));
    }

    /** Adds a private function, and gives its name. */
    String function(Model.Block body) {
        String wanted = "before" + functions.size();
        String name = wanted + quotations.claim("@" + wanted);
        functions.add(new Model.Callee(name, body));
        return name;
    }

    private String type(Value value) {
        return Sized.meaning(value.op()) instanceof Truncate
                ? Syntax.type(value)
                : typeTexts.computeIfAbsent(value.type(), Syntax::type);
    }

    private List<Model.Attribute> placement(Sharding sharding, Value value) {
        List<Model.Attribute> attributes = new ArrayList<>();
        if (!program.signature().mesh().isEmpty()) {
            attributes.add(new Model.Attribute("sharded", Syntax.split(sharding, value.shape())));
        }
        return attributes;
    }
}
