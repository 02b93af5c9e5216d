/** One class for each thing that an editor can ask for. Each turns an analysis into the protocol's answer. */
package dev.xop.lsp.feature;
