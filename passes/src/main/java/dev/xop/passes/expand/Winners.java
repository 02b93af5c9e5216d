package dev.xop.passes.expand;

import dev.xop.ir.graph.Value;
import java.util.List;

/** Selected keys and their indices. */
record Winners(Value keys, Value indices) {
    static Winners of(List<Value> both) {
        return new Winners(both.get(0), both.get(1));
    }
}
