/** The syntax tree: immutable records with a source span each, and no trace of the parser that made them. */
package dev.xop.frontend.ast;
