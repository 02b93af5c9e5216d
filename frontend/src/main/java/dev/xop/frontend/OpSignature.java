package dev.xop.frontend;

import dev.xop.ir.source.Span;
import java.util.List;

/** An op that a file declares. */
public record OpSignature(String name, Span span, List<String> parameters) {}
