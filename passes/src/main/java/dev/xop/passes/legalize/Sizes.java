package dev.xop.passes.legalize;

import dev.xop.ir.graph.Builder;
import dev.xop.ir.graph.Value;
import dev.xop.ir.tensor.Tensor;
import dev.xop.ir.type.DType;
import dev.xop.ir.type.Dim;
import dev.xop.ir.type.TensorType;
import dev.xop.passes.rewrite.Lists;
import java.util.List;

/** Sizes as values. */
public final class Sizes {
    private Sizes() {}

    public static Value vector(Builder b, List<Dim> sizes, DType dtype) {
        if (sizes.stream().allMatch(Dim::isConstant)) {
            return b.constant(Tensor.generate(
                    TensorType.of(dtype, sizes.size()), i -> sizes.get(i).constant()));
        }
        return b.stack(Lists.map(sizes, size -> b.size(size, dtype)), 0);
    }
}
