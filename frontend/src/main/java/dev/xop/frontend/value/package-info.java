/** What expressions evaluate to at compile time, how they become tensors, and how they are passed to functions. */
package dev.xop.frontend.value;
