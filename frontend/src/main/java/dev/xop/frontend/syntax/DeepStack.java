package dev.xop.frontend.syntax;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Runs recursive work on a stack that holds whatever the limits allow, however small the caller's is. The stack is
 * address space only: pages are committed as they are reached.
 */
public final class DeepStack {
    private static final long STACK_BYTES = 512L << 20;

    private DeepStack() {}

    public static void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    /** Returns what {@code work} does, or throws what it throws. */
    public static <T> T call(Supplier<T> work) {
        if (Thread.currentThread() instanceof Worker) {
            return work.get();
        }
        FutureTask<T> task = new FutureTask<>(work::get);
        Worker worker = new Worker(task);
        worker.start();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return task.get();
                } catch (InterruptedException e) {
                    // The work shares state with the caller, so it must end before the caller goes on.
                    interrupted = true;
                    worker.interrupt();
                }
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static final class Worker extends Thread {
        Worker(Runnable task) {
            super(null, task, "xop-frontend", STACK_BYTES);
        }
    }
}
