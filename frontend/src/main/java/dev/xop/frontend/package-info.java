/** Source text to typed IR. {@link dev.xop.frontend.Unit} is the way in. */
package dev.xop.frontend;
