/** What is known of a program without evaluating it: its files, and which declaration or binding each name means. */
package dev.xop.frontend.names;
