import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Reader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Lets `shakki conform --command` grade a reader in Scala or Java: java Adapter game.io.ChunkIO
 *
 * The class must have loadGame(Reader). We call the course's classes through reflection, so this
 * file compiles on its own, and works whichever package the course's template uses.
 */
public class Adapter {
    private static final int REFUSED = 1;
    // The JVM itself exits with 1 on an exception, which would count as rejecting the record.
    private static final int CRASHED = 3;
    private static final Map<String, String> LETTERS = Map.of(
        "king", "k", "queen", "q", "rook", "r", "bishop", "b", "knight", "n", "pawn", "p");

    /** The reader returned normally, but its game has no position that we can print. */
    private static class Unusable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unusable(String words) {
            super(words);
        }
    }

    public static void main(String[] arguments) {
        // The reader's own output must not get mixed into our JSON.
        PrintStream output = System.out;
        System.setOut(System.err);
        try {
            output.println(json(load(arguments[0])));
        } catch (Unusable game) {
            // The reader threw nothing, so the exit status is 0. The report shows this message.
            output.println(game.getMessage());
        } catch (InvocationTargetException wrapper) {
            Throwable error = wrapper.getCause();
            boolean isRefusal = isTheCoursesError(error.getClass());
            Throwable cause = isRefusal && error.getCause() != null ? error.getCause() : error;
            fail(placeOf(cause) + cause, isRefusal ? REFUSED : CRASHED);
        } catch (Throwable error) {
            fail(error.toString(), CRASHED);
        }
        output.flush();
        // A thread that the reader has left running must not keep us waiting.
        System.exit(0);
    }

    private static Object load(String className) throws ReflectiveOperationException {
        Class<?> reader = Class.forName(className);
        Method loadGame = reader.getMethod("loadGame", Reader.class);
        boolean isStatic = Modifier.isStatic(loadGame.getModifiers());
        Object self = isStatic ? null : reader.getConstructor().newInstance();
        return loadGame.invoke(self, new InputStreamReader(System.in, StandardCharsets.UTF_8));
    }

    private static String json(Object game) throws ReflectiveOperationException {
        if (game == null) {
            throw new Unusable("loadGame returned null");
        }
        Object white = required(call(game, "getWhite"), "a white player");
        Object black = required(call(game, "getBlack"), "a black player");
        Object board = required(call(game, "board", "getBoard"), "a board");
        return "{\"white\": " + quoted(call(white, "name", "getName").toString())
            + ", \"black\": " + quoted(call(black, "name", "getName").toString())
            + ", \"placement\": " + quoted(placement(board, white, black)) + "}";
    }

    /** Writes the first field of a FEN, in which a digit stands for a run of empty squares. */
    private static String placement(Object board, Object white, Object black)
            throws ReflectiveOperationException {
        Method getPiece = board.getClass().getMethod("getPiece", int.class, int.class);
        StringBuilder squares = new StringBuilder();
        for (int row = 7; row >= 0; row--) {
            for (int column = 0; column < 8; column++) {
                Object piece = content(getPiece.invoke(board, column, row));
                squares.append(piece == null ? "." : letter(piece, white, black));
            }
            squares.append(row > 0 ? "/" : "");
        }
        String text = squares.toString();
        for (int run = 8; run > 0; run--) {
            text = text.replace(".".repeat(run), String.valueOf(run));
        }
        return text;
    }

    private static String letter(Object piece, Object white, Object black)
            throws ReflectiveOperationException {
        String kind = call(piece, "getType").toString().toLowerCase(Locale.ROOT);
        String letter = (String) required(LETTERS.get(kind), "a known type for each piece");
        Object owner = call(piece, "getOwner", "getPlayer");
        if (!white.equals(owner) && !black.equals(owner)) {
            throw new Unusable("a piece's owner is neither of the game's players");
        }
        return white.equals(owner) ? letter.toUpperCase(Locale.ROOT) : letter;
    }

    /** Calls the first of these methods that the object has. */
    private static Object call(Object object, String... names) throws ReflectiveOperationException {
        for (String name : names) {
            for (Method method : object.getClass().getMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == 0) {
                    return content(method.invoke(object));
                }
            }
        }
        throw new NoSuchMethodException(object.getClass().getName() + "." + names[0]);
    }

    /** Takes a value out of Scala's Option or Java's Optional. Returns null if it is empty. */
    private static Object content(Object value) throws ReflectiveOperationException {
        if (value instanceof Optional) {
            return ((Optional<?>) value).orElse(null);
        }
        String className = value == null ? "" : value.getClass().getName();
        if (className.equals("scala.Some")) {
            return call(value, "get");
        }
        return className.equals("scala.None$") ? null : value;
    }

    private static Object required(Object value, String what) {
        if (value == null) {
            throw new Unusable("the game lacks " + what);
        }
        return value;
    }

    private static boolean isTheCoursesError(Class<?> type) {
        return type != null && (type.getSimpleName().startsWith("CorruptedChessFile")
            || isTheCoursesError(type.getSuperclass()));
    }

    /** Returns the file and line of the deepest frame that is not in Java's or Scala's own library. */
    private static String placeOf(Throwable error) {
        for (StackTraceElement frame : error.getStackTrace()) {
            if (!frame.getClassName().matches("(java|jdk|scala)\\..*")) {
                return frame.getFileName() + ":" + frame.getLineNumber() + ": ";
            }
        }
        return "";
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char each : text.toCharArray()) {
            boolean isPlain = each >= ' ' && each <= '~' && each != '"' && each != '\\';
            json.append(isPlain ? String.valueOf(each) : String.format("\\u%04x", (int) each));
        }
        return json.append('"').toString();
    }

    /** Prints the message and exits. The report shows the last line of standard error. */
    private static void fail(String words, int status) {
        System.err.println("\n" + words.replace('\n', ' '));
        System.exit(status);
    }
}
