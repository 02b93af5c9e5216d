package dev.xop.passes.check.generator;

import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Shape;

/** Steps of statistics and sets. */
final class AnalyticsSteps {
    static final Motif ANY = Motif.anyOf(
            AnalyticsSteps::median,
            AnalyticsSteps::unique,
            AnalyticsSteps::isin,
            AnalyticsSteps::histogram,
            AnalyticsSteps::lexsort,
            AnalyticsSteps::segmentMean,
            AnalyticsSteps::linspace,
            AnalyticsSteps::diff,
            AnalyticsSteps::norm,
            AnalyticsSteps::linear);

    private AnalyticsSteps() {}

    private static Variable median(Draft d, Variable x) {
        return d.let("median(%s, %s)", x, d.longAxis(x));
    }

    private static Variable unique(Draft d, Variable x) {
        return d.let(
                "unique(%s, size=%s, axis=%s, return_%s=true)",
                x, d.pick(1, 5, "none"), d.flag() ? "none" : d.longAxis(x), d.pick("index", "inverse", "counts"));
    }

    private static Variable isin(Draft d, Variable x) {
        return d.let("isin(%s, %s, invert=%s)", x, d.some(x.dtype(), Shape.of(d.pick(1, 3, 67))), d.flag());
    }

    private static Variable histogram(Draft d, Variable x) {
        return d.let("histogram(%s, %s)", x, d.pick("4, (-2, 2)", "8, (0, 8)", "[-1, 0, 0.5, 3]"));
    }

    private static Variable lexsort(Draft d, Variable x) {
        return d.let(
                "lexsort((%s, %s), %s)", x, d.some(d.pick(DType.BOOL, DType.I8, DType.F64), x.shape()), d.longAxis(x));
    }

    private static Variable segmentMean(Draft d, Variable x) {
        d.require(x.rank() > 0);
        return d.let("segment_mean(%s, %s, %s)", x, d.some(DType.I32, x.shape().range(0, 1)), d.between(1, 5));
    }

    private static Variable linspace(Draft d, Variable x) {
        return d.let("linspace(%s, %s, %s, axis=%s)", x, d.pick(0, 1), d.pick(1, 2, 3, 5), d.between(0, x.rank()));
    }

    private static Variable diff(Draft d, Variable x) {
        return d.let("diff(%s, %s, %s, %s)", x, d.between(1, 2), d.axis(x), d.flag() ? "none" : d.number(x.dtype()));
    }

    private static Variable norm(Draft d, Variable x) {
        return d.let("norm(%s, %s, %s)", x, d.pick("none", "0", "1", "inf", "-inf"), d.axis(x));
    }

    /**
     * A system that is made from its answer, out of small integers and with a unit diagonal. Every order of elimination then finds that answer exactly.
     */
    static Variable linear(Draft d, Variable x) {
        d.require(x.rank() > 0);
        int n = d.between(1, 7);
        Shape batch = x.shape().range(0, d.between(0, 1));
        Variable lower = d.let("tril(f32(%s), -1) + eye(%s)", d.some(DType.BOOL, batch.concat(Shape.of(n, n))), n);
        Variable product = d.let("sum(i32(%1$s)[..., none, :] * i32(%1$s)[..., none, :, :], -1)", lower);
        return d.flag()
                ? d.let("i32(cholesky(f32(%s)))", product)
                : d.let("i32(solve(flip(%s.swapaxes(-1, -2), -2), f32(%s)))", lower, product);
    }
}
