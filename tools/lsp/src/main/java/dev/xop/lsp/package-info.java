/** The language server. {@link dev.xop.lsp.Server} is the way in. */
package dev.xop.lsp;
