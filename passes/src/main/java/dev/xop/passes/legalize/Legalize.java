package dev.xop.passes.legalize;

import dev.xop.ir.graph.Graph;
import dev.xop.passes.Pass;
import dev.xop.passes.PassContext;
import dev.xop.passes.padding.CropBySlicing;
import dev.xop.passes.rewrite.RuleSet;
import dev.xop.passes.simplify.NameReducer;
import dev.xop.passes.simplify.RemoveEmpty;

/** Leaves only what the target's consumer runs correctly. No algebraic rewrite may follow, or it would undo a workaround. */
public final class Legalize implements Pass {
    public static final RuleSet RULES = RuleSet.of(
            new RemoveEmpty(),
            new NameReducer(),
            new ReduceMixedFloatsAsBits(),
            new LowerReduction(),
            new PoolThroughKeys(),
            new ScatterThroughKeys(),
            new LowerTopKeys(),
            new CropBySlicing(),
            new GuardDivision(),
            new LowerIntegerPower(),
            new MendSpecialCases(),
            new ClampDynamicSlice(),
            new GatherByElement(),
            new TrimSingleWindow(),
            new CopyStridedSource(),
            new ClampGather(),
            new ScatterLeadingAxes(),
            new ScatterToSpareSlot(),
            new ReshapeByGather(),
            new UpdateBySelect(),
            new PoolByGather(),
            new ConvolveByGroup(),
            new ContractAsMatrices(),
            new TruncateBySlicing(),
            new ReadEverySortResult(),
            new WidenWithMask(),
            new AvoidUnsigned());

    @Override
    public String name() {
        return "legalize";
    }

    @Override
    public Graph run(Graph body, PassContext context) {
        return DynamicForms.apply(RULES.sweep(body, context), context);
    }
}
