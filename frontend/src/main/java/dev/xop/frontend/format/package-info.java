/** The one style of {@code xop fmt}. */
package dev.xop.frontend.format;
