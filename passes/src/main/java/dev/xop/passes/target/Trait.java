package dev.xop.passes.target;

/** Something that a consumer can do, prefers or gets wrong. */
public enum Trait {
    /** It splits a program over devices. */
    SHARDS,
    /** It knows a sort of f32 by bit pattern, sliced, as a top-k, and has a kernel for that. */
    TOP_K_KERNEL,
    /** A sort of one integer operand is several times faster than any other. */
    FAST_PLAIN_SORT,
    /** A loop over tiles that fit a cache beats one large contraction whose result is read only once. */
    CACHED_TILES,
    /** It implements the {@code ApproxTopK} custom call. */
    APPROX_TOP_K_CALL,
    /** A sort moves elements more cheaply than a scatter does. */
    SLOW_SCATTER,
    /** Only some forms of a reduction run on vectors, fused with their producers. */
    NARROW_REDUCTIONS,
    /** It hands plain float reductions and pools to a library that loses NaN and gets some shapes wrong. */
    FAULTY_VECTOR_LIBRARY,
    /** Gathers and scatters out of range leave their buffers. */
    UNCHECKED_INDICES,
    /** It compiles only scatters that index the leading axes, and no gather or reversal of a strided view. */
    DENSE_INDEXING_ONLY,
    /** Of dynamic shapes it cannot compile reshapes, window updates, pools, grouped convolutions, or most gathers and contractions. */
    FEW_DYNAMIC_FORMS,
    /** It writes an aliased result over its argument while that is still being read. */
    UNSAFE_ALIASING,
    /** It lacks {@code set_dimension_size}. */
    NO_BOUNDED_SIZES,
    /** It sorts an operand whose result nothing reads in a buffer on its small stack. */
    SORT_SPILLS_TO_STACK,
    /** It cannot reverse unsigned integers, and extends their sign in contractions. */
    SIGNLESS_INTEGERS,
    /** Its {@code power} and {@code atan2} are wrong at zeros, ones and negative arguments. */
    NAIVE_MATH
}
