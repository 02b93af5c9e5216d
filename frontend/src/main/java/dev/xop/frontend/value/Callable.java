package dev.xop.frontend.value;

/** A function: a builtin, a def, an op or a lambda. */
public non-sealed interface Callable extends Datum {
    String name();

    Datum call(Context context, Arguments arguments);

    @Override
    default String describe() {
        return "the function `" + name() + "`";
    }
}
