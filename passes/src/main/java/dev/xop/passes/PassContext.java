package dev.xop.passes;

import dev.xop.ir.graph.Signature;
import dev.xop.ir.source.Span;
import dev.xop.passes.target.Target;

/**
 * What a running pass may ask and tell.
 *
 * @param optimize false for a plain lowering, which takes the simplest algorithm
 */
public record PassContext(String pass, Signature signature, Target target, boolean optimize, PassListener listener) {
    public void applied(Span span, String message) {
        remark(Remark.Kind.APPLIED, span, message);
    }

    public void declined(Span span, String message) {
        remark(Remark.Kind.DECLINED, span, message);
    }

    public void info(Span span, String message) {
        remark(Remark.Kind.INFO, span, message);
    }

    private void remark(Remark.Kind kind, Span span, String message) {
        listener.remark(new Remark(pass, kind, span, message));
    }
}
