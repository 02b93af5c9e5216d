package dev.xop.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xop.ir.op.Approximation;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("python")
class CandidateCountTest {
    @Test
    void agreesWithJaxlib() throws IOException {
        List<String> lines = Python.run("candidate_counts.py").lines().toList();
        assertThat(lines).hasSize(20_000).allSatisfy(line -> {
            String[] fields = line.split(" ");
            Approximation request = new Approximation(
                    Long.parseLong(fields[2]), Double.parseDouble(fields[3]), false, Long.parseLong(fields[4]));
            assertThat(request.xlaCandidates(Integer.parseInt(fields[1]), Long.parseLong(fields[0])))
                    .isEqualTo(Long.parseLong(fields[5]));
        });
    }
}
