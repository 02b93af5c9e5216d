/**
 * xop's public interface: {@link dev.xop.api.Xop} compiles, and {@link dev.xop.api.Runner} runs and tests. No other
 * package is meant for use outside xop.
 *
 * <p>Everything here is thread-safe, prints nothing and keeps no global state.
 *
 * <pre>{@code
 * Options options = Options.defaults().withDefine("N", 3);
 * CompiledOp op = Xop.compile(Source.text("op total(x: f32[N]) = sum(x)"), options).op();
 * String module = op.stableHlo();
 * float[] total = op.run(Map.of("x", Array.of(new float[] {1, 2, 3}, 3))).get("out0").toFloats();
 * }</pre>
 */
package dev.xop.api;
