package dev.xop.frontend;

import dev.xop.ir.source.Span;

/** A test that a file declares. */
public record TestBlock(String title, Span span) {}
