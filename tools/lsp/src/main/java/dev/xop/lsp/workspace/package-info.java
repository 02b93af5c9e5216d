/** The editor's buffers and the files behind them, and the protocol's names for places in them. */
package dev.xop.lsp.workspace;
