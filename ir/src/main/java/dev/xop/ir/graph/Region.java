package dev.xop.ir.graph;

import java.util.List;

/** A finished nested graph, with the values of the enclosing graph that its captures stand for. */
public record Region(Graph graph, List<Value> captured) {}
