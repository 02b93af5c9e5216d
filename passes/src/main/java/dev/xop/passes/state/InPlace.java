package dev.xop.passes.state;

import dev.xop.ir.graph.Graph;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.rewrite.Pass;
import dev.xop.passes.rewrite.PassContext;
import dev.xop.passes.rewrite.RuleSet;
import dev.xop.passes.target.Trait;
import java.util.List;

/** Keeps XLA from copying a tensor that a program updates. XLA writes in place only where it can prove that nothing reads the old tensor later, and its fusion and its branches undo that proof. No algebraic rewrite may follow. */
public final class InPlace implements Pass {
    private static final RuleSet RULES = RuleSet.of(
                    new BranchAsLoops(),
                    new CarryAsBits(),
                    new IndexBits(),
                    new MaskSmallerSide(),
                    new ReadByStretches(),
                    new WriteAsBits())
            .with(RuleSet.Imported.SPARED);

    @Override
    public String name() {
        return "in-place";
    }

    @Override
    public List<String> rewrites() {
        return RULES.names(ReadBeforeWrite.NAME, WriteByScatter.NAME);
    }

    @Override
    public Graph run(Graph body, PassContext context) {
        long least = context.target().tuning().updating().least();
        if (!context.target().has(Trait.COPIES_UPDATED)
                || !context.signature().mesh().isEmpty()
                || body.allNodes().noneMatch(node -> Writes.isPartial(node) && Estimate.size(node.result()) >= least)) {
            return body;
        }
        // A branch becomes loops before anything looks for the writes that it hides.
        Graph looped = RULES.only(BranchAsLoops.class::isInstance).sweep(body, context);
        Graph carried = RULES.only(rule -> rule instanceof CarryAsBits || rule instanceof IndexBits)
                .sweep(looped, context);
        Graph stretched = RULES.only(rule -> rule instanceof MaskSmallerSide || rule instanceof ReadByStretches)
                .sweep(carried, context);
        Graph ordered = RuleSet.NONE.sweep(stretched, context, ReadBeforeWrite::walk);
        return RULES.only(WriteAsBits.class::isInstance).sweep(ordered, context, WriteByScatter::walk);
    }
}
