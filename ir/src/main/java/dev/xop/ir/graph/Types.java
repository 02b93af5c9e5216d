package dev.xop.ir.graph;

import dev.xop.ir.type.TensorType;
import java.util.List;

/** The types of values. */
public final class Types {
    private Types() {}

    public static List<TensorType> of(List<Value> values) {
        TensorType[] types = new TensorType[values.size()];
        for (int i = 0; i < types.length; i++) {
            types[i] = values.get(i).type();
        }
        return List.of(types);
    }
}
