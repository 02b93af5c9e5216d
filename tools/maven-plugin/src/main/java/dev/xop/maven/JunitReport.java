package dev.xop.maven;

import dev.xop.api.Diagnostic;
import dev.xop.api.TestResult;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Test results in the XML that CI servers read. A source file stands for a class. */
final class JunitReport {
    private static final Pattern NOT_XML = Pattern.compile("[\\p{Cntrl}\\uFFFE\\uFFFF&&[^\\t\\n]]");

    private JunitReport() {}

    static void write(List<TestResult> results, List<Path> roots, OutputStream stream) throws IOException {
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(stream, "UTF-8");
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeCharacters("\n");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", "xop");
            xml.writeAttribute("tests", Integer.toString(results.size()));
            xml.writeAttribute(
                    "failures",
                    Long.toString(
                            results.stream().filter(result -> !result.passed()).count()));
            xml.writeAttribute("errors", "0");
            xml.writeAttribute("skipped", "0");
            xml.writeAttribute(
                    "time", seconds(results.stream().map(TestResult::time).reduce(Duration.ZERO, Duration::plus)));
            for (TestResult result : results) {
                xml.writeCharacters("\n  ");
                testCase(result, className(result.file(), roots), xml);
            }
            xml.writeCharacters("\n");
            xml.writeEndDocument();
            xml.flush();
        } catch (XMLStreamException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static void testCase(TestResult result, String className, XMLStreamWriter xml) throws XMLStreamException {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", legal(className));
        xml.writeAttribute("name", legal(result.title()));
        xml.writeAttribute("time", seconds(result.time()));
        Optional<Diagnostic> cause =
                result.diagnostics().stream().filter(Diagnostic::isError).findFirst();
        if (cause.isPresent()) {
            xml.writeStartElement("failure");
            xml.writeAttribute("type", cause.get().code());
            xml.writeAttribute("message", legal(cause.get().message()));
            for (Diagnostic diagnostic : result.diagnostics()) {
                xml.writeCharacters(legal(diagnostic.toString()));
            }
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    private static String className(Path file, List<Path> roots) {
        StringJoiner name = new StringJoiner(".");
        Path relative = roots.stream()
                .filter(file::startsWith)
                .findFirst()
                .map(root -> root.relativize(file))
                .orElse(file);
        relative.forEach(part -> name.add(part.toString()));
        return name.toString().replaceFirst("\\.xop$", "");
    }

    private static String seconds(Duration time) {
        return BigDecimal.valueOf(time.toMillis(), 3).toPlainString();
    }

    private static String legal(String text) {
        return NOT_XML.matcher(text).replaceAll("?");
    }
}
