/**
 * The library, as the evaluator sees it. {@code call} has what a builtin is declared with, {@code family} the declarations, {@code operator} and
 * {@code index} the forms that have syntax of their own, and {@code expansion} what they all share to build core ops.
 */
package dev.xop.frontend.builtin;
