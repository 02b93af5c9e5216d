/** What is known about one buffer: its mistakes, the values of its expressions and the meanings of its names. */
package dev.xop.lsp.analysis;
