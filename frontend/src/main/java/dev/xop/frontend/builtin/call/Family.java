package dev.xop.frontend.builtin.call;

import java.util.List;

/** Builtins that belong together, with the heading and the paragraph that introduce them in the reference. */
public record Family(String title, String introduction, List<Builtin> members) {
    public Family(String title, String introduction, Builtin... members) {
        this(title, introduction, List.of(members));
    }
}
