// The warm JVM, Java's counterpart of the fork server. It is compiled beside a solution, and runs
// that solution on each input on stdin: see running/fork_server.py for the format.
// Each input gets a new class loader, so the solution's static fields start afresh.
// Every type is imported by name, since the solution may declare its own Thread or String.
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.Class;
import java.lang.String;
import java.lang.System;
import java.lang.Thread;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;

final class FxxWarmJvm extends ClassLoader {
    private static final HashMap<String, byte[]> classes = new HashMap<>();
    private static String folder;

    private FxxWarmJvm() {
        super(ClassLoader.getSystemClassLoader().getParent());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            if (!classes.containsKey(name)) {
                classes.put(name, Files.readAllBytes(Paths.get(folder, name.replace('.', '/') + ".class")));
            }
        } catch (IOException error) {
            return ClassLoader.getSystemClassLoader().loadClass(name); // Kotlin's library is loaded once.
        }
        return defineClass(name, classes.get(name), 0, classes.get(name).length);
    }

    public static void main(String[] args) throws Exception {
        folder = args[0];
        DataInputStream inputs = new DataInputStream(new BufferedInputStream(System.in));
        FileOutputStream results = new FileOutputStream(FileDescriptor.out);
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> Runtime.getRuntime().halt(0));
        results.write('!');
        for (int size = 0, digit; (digit = inputs.read()) >= 0; size = 0) {
            for (; digit != '\n'; digit = inputs.read()) size = 10 * size + digit - '0';
            byte[] input = new byte[size];
            inputs.readFully(input);
            String[] arguments = Arrays.copyOfRange(args, 2, args.length);
            if (System.getenv("FXX_FORK_SERVER").equals("argument")) {
                arguments[arguments.length - 1] = new String(input);
                input = new byte[0];
            }
            ByteArrayOutputStream output = new ByteArrayOutputStream();
            System.setIn(new BufferedInputStream(new ByteArrayInputStream(input)));
            System.setOut(new PrintStream(output, true));
            long started = System.nanoTime();
            Method main = new FxxWarmJvm().loadClass(args[1]).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, new java.lang.Object[] {arguments});
            while (joinsAThread()) {}
            output.write(("\0fxx " + (System.nanoTime() - started) / 1000 + " 0 0\n").getBytes());
            output.writeTo(results);
        }
    }

    // Waits for one of the solution's threads, and returns false if none is left. A solution that
    // recurses deeply often does its work in a thread with a large stack.
    private static boolean joinsAThread() throws InterruptedException {
        Thread[] threads = new Thread[Thread.activeCount() + 1];
        for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i] != Thread.currentThread() && !threads[i].isDaemon()) {
                threads[i].join();
                return true;
            }
        }
        return false;
    }
}
