/** From bytes to a syntax tree. ANTLR's types go no further than this package. */
package dev.xop.frontend.syntax;
