package dev.xop.frontend.value;

import dev.xop.frontend.diagnostic.CompileError;
import dev.xop.frontend.diagnostic.ErrorKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Matches a call's arguments to parameters, for builtins and users' functions alike. */
public final class Binder {
    /** What other libraries call a parameter, and what xop does. */
    private static final Map<String, List<String>> FOREIGN_NAMES = Map.of(
            "dim", List.of("axis"),
            "dims", List.of("axis", "axes"),
            "axes", List.of("axis"),
            "dimension", List.of("axis"),
            "reduction_dimension", List.of("axis"),
            "recall_target", List.of("recall"),
            "aggregate_to_topk", List.of("aggregate"),
            "fill_value", List.of("fill", "value"),
            "constant_values", List.of("value"),
            "preferred_element_type", List.of("dtype"));

    private Binder() {}

    /** A parameter. */
    public record Slot(String name, boolean required) {}

    /** The arguments by parameter name. Optional parameters that were left out are absent. */
    public static Map<String, Operand> bind(String callee, List<Slot> slots, Arguments arguments) {
        List<Operand> positional = arguments.positional();
        if (positional.size() > slots.size()) {
            String most = slots.stream().allMatch(Slot::required) ? "" : "at most ";
            throw positional
                    .get(slots.size())
                    .error(
                            ErrorKind.BAD_ARGUMENTS,
                            "`" + callee + "` takes " + most + slots.size()
                                    + (slots.size() == 1 ? " argument" : " arguments") + ", but was given "
                                    + positional.size());
        }
        Map<String, Operand> bound = new LinkedHashMap<>();
        for (int i = 0; i < positional.size(); i++) {
            bound.put(slots.get(i).name(), positional.get(i));
        }
        for (Arguments.Named named : arguments.named()) {
            if (slots.stream().noneMatch(slot -> slot.name().equals(named.name()))) {
                throw unknown(callee, slots.stream().map(Slot::name).toList(), named);
            }
            Operand earlier = bound.put(named.name(), named.operand());
            if (earlier != null) {
                throw new CompileError(
                                ErrorKind.BAD_ARGUMENTS, named.nameSpan(), "`" + named.name() + "` is given twice")
                        .label(earlier.span(), "first given here");
            }
        }
        List<String> missing = slots.stream()
                .filter(slot -> slot.required() && !bound.containsKey(slot.name()))
                .map(slot -> "`" + slot.name() + "`")
                .toList();
        if (!missing.isEmpty()) {
            throw new CompileError(
                    ErrorKind.BAD_ARGUMENTS,
                    arguments.span(),
                    "`" + callee + "` needs a value for " + String.join(", ", missing));
        }
        return bound;
    }

    private static CompileError unknown(String callee, List<String> names, Arguments.Named named) {
        CompileError error = new CompileError(
                ErrorKind.BAD_ARGUMENTS, named.nameSpan(), "`" + callee + "` has no parameter `" + named.name() + "`");
        return FOREIGN_NAMES.getOrDefault(named.name(), List.of()).stream()
                .filter(names::contains)
                .findFirst()
                .map(ours -> error.help("write `" + ours + "=`"))
                .orElseGet(() -> error.suggest(named.name(), names));
    }
}
