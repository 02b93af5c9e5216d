package dev.xop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The real command, in a process of its own. The server's features have their tests beside it. */
class LspCommandTest extends InFolder {
    private Process start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).start();
    }

    /** A client that ignores whatever the server tells it unasked. */
    private static LanguageClient deafClient() {
        return (LanguageClient) Proxy.newProxyInstance(
                LanguageClient.class.getClassLoader(),
                new Class<?>[] {LanguageClient.class},
                (proxy, method, arguments) -> null);
    }

    @Test
    @Timeout(120)
    void servesAClientOverStandardInputAndOutput() throws Exception {
        Process process = start(Main.class.getName(), "lsp", "--stdio", "@" + write("arguments", "-D N=6"));
        ExecutorService reader = Executors.newSingleThreadExecutor();
        try {
            Launcher<LanguageServer> launcher = LSPLauncher.createClientLauncher(
                    deafClient(), process.getInputStream(), process.getOutputStream(), reader, null);
            Future<Void> listening = launcher.startListening();
            LanguageServer server = launcher.getRemoteProxy();
            assertThat(server.initialize(new InitializeParams())
                            .get()
                            .getServerInfo()
                            .getName())
                    .isEqualTo("xop");
            TextDocumentItem document = new TextDocumentItem("untitled:1", "xop", 1, "op f(größe: f32[N]) = größe");
            server.getTextDocumentService().didOpen(new DidOpenTextDocumentParams(document));
            Hover hover = server.getTextDocumentService()
                    .hover(new HoverParams(new TextDocumentIdentifier(document.getUri()), new Position(0, 24)))
                    .get();
            assertThat(hover.getContents().getRight().getValue()).contains("größe: f32[6]");
            server.shutdown().get();
            server.exit();
            assertThat(process.waitFor()).isZero();
            listening.get();
            assertThat(process.getErrorStream().readAllBytes()).asString().isEmpty();
        } finally {
            process.destroy();
            reader.shutdown();
        }
    }

    @Test
    void otherCommandsLoadNothingOfTheProtocol() throws Exception {
        Process process = start("-verbose:class", Main.class.getName(), "--help");
        assertThat(process.getInputStream().readAllBytes())
                .asString()
                .contains("LspCommand")
                .doesNotContain("org.eclipse.lsp4j.");
        assertThat(process.waitFor()).isZero();
    }
}
