package dev.xop.tensor.type;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** An element type, and the format of its bits. Floats are laid out as in IEEE 754: a sign, an exponent and a fraction. */
public enum DType {
    BOOL(Family.BOOL, 1, 0, "b1"),
    I8(Family.SIGNED, 8, 0, "i1"),
    I16(Family.SIGNED, 16, 0, "i2"),
    I32(Family.SIGNED, 32, 0, "i4"),
    I64(Family.SIGNED, 64, 0, "i8"),
    U8(Family.UNSIGNED, 8, 0, "u1"),
    U16(Family.UNSIGNED, 16, 0, "u2"),
    U32(Family.UNSIGNED, 32, 0, "u4"),
    U64(Family.UNSIGNED, 64, 0, "u8"),
    F16(Family.FLOAT, 16, 5, "f2"),
    BF16(Family.FLOAT, 16, 8, "V2"),
    F32(Family.FLOAT, 32, 8, "f4"),
    F64(Family.FLOAT, 64, 11, "f8");

    private enum Family {
        BOOL,
        SIGNED,
        UNSIGNED,
        FLOAT
    }

    private final Family family;
    private final int bits;
    private final int exponentBits;
    private final int fractionBits;
    private final int maxExponent;
    private final String numpyCode;
    /** The bits of an integer's value in a {@code long}: all of them, if it is sign-extended. */
    private final long valueMask;

    private final String spelling = name().toLowerCase(Locale.ROOT);

    DType(Family family, int bits, int exponentBits, String numpyCode) {
        this.family = family;
        this.bits = bits;
        this.exponentBits = exponentBits;
        this.fractionBits = family == Family.FLOAT ? bits - 1 - exponentBits : 0;
        this.maxExponent = family == Family.FLOAT ? (1 << (exponentBits - 1)) - 1 : 0;
        this.numpyCode = numpyCode;
        this.valueMask = family == Family.SIGNED ? -1 : -1L >>> (Long.SIZE - bits);
    }

    /** The type that source text calls {@code name}. */
    public static Optional<DType> named(String name) {
        return Arrays.stream(values())
                .filter(type -> type.spelling.equals(name))
                .findFirst();
    }

    /** The type that MLIR's text calls {@code name}. */
    public static Optional<DType> inMlir(String name) {
        return Arrays.stream(values())
                .filter(type -> type.mlirName().equals(name))
                .findFirst();
    }

    /** The type of indices into an axis: {@code i32} unless the axis is too long for it. */
    public static DType indexing(Dim length) {
        return length.isConstant() && length.constant() > Integer.MAX_VALUE ? I64 : I32;
    }

    public int bits() {
        return bits;
    }

    public int bytes() {
        return (bits + 7) >> 3;
    }

    /** The width of a float's exponent. Other types have none. */
    public int exponentBits() {
        return exponentBits;
    }

    /** The width of a float's fraction, which leaves out the leading one. */
    public int fractionBits() {
        return fractionBits;
    }

    /** The exponent of the greatest finite float, which is also the exponent's bias. */
    public int maxExponent() {
        return maxExponent;
    }

    /** The exponent of the least normal float. */
    public int minExponent() {
        return 1 - maxExponent;
    }

    /** The least value of an integer or bool. */
    public long minInteger() {
        return isSigned() ? -1L << (bits - 1) : 0;
    }

    /** The greatest value of an integer or bool. That of {@code u64} must be read as unsigned. */
    public long maxInteger() {
        return wrap(~minInteger());
    }

    /** How a {@code .npy} file names this type. NumPy lacks {@code bf16}, and saves that of ml_dtypes as two raw bytes. */
    public String numpyCode() {
        return numpyCode;
    }

    /** How MLIR's text names this type. */
    public String mlirName() {
        return isBool() ? "i1" : isUnsigned() ? "ui" + bits : spelling;
    }

    public boolean isBool() {
        return family == Family.BOOL;
    }

    public boolean isSigned() {
        return family == Family.SIGNED;
    }

    public boolean isUnsigned() {
        return family == Family.UNSIGNED;
    }

    public boolean isInteger() {
        return isSigned() || isUnsigned();
    }

    public boolean isFloat() {
        return family == Family.FLOAT;
    }

    /** The type in which to compute with this one: f32 for a 16-bit float, and otherwise itself. */
    public DType widened() {
        return isFloat() && bits() < Float.SIZE ? F32 : this;
    }

    /** The signed integer type of the same size. */
    public DType signed() {
        return ofSize(I8, I16, I32, I64);
    }

    /** The unsigned integer type of the same size. */
    public DType unsigned() {
        return ofSize(U8, U16, U32, U64);
    }

    /** The low bits of {@code value} as an integer of this type holds them, extended to 64 bits. */
    public long wrap(long value) {
        // A shift by -bits is one by 64 - bits. In this form the first JIT inlines the method.
        return (value << -bits >> -bits) & valueMask;
    }

    private DType ofSize(DType... byBytes) {
        return byBytes[Integer.numberOfTrailingZeros(bytes())];
    }

    @Override
    public String toString() {
        return spelling;
    }
}
