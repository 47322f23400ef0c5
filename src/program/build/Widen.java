import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Prints a Java source with its int variables and its sums and products in 64 bits. Wherever only
 * an int will do, the value is cast back, so the copy acts the same unless something overflows.
 */
public final class Widen extends TreePathScanner<Void, Void> {
    private static final Set<String> OVERLOADED = Set.of("max", "min", "abs");
    private static final Set<String> PRINTERS = Set.of("print", "println", "append");

    private final Trees trees;
    private final CompilationUnitTree unit;
    private final Set<Element> widened = new HashSet<>();
    /** What to insert at each position of the source. */
    private final TreeMap<Integer, String> insertions = new TreeMap<>();
    /** Where an int that is to become a long starts. */
    private final Set<Integer> types = new HashSet<>();

    private Widen(Trees trees, CompilationUnitTree unit) {
        this.trees = trees;
        this.unit = unit;
    }

    public static void main(String[] arguments) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        JavacTask task = (JavacTask) compiler.getTask(
            null, files, null, null, null, files.getJavaFileObjects(arguments));
        CompilationUnitTree unit = task.parse().iterator().next();
        task.analyze();
        Widen widen = new Widen(Trees.instance(task), unit);
        widen.chooseVariables();
        widen.scan(new TreePath(unit), null);
        System.out.write(widen.rewritten().getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }

    /** Those of one declaration share its type, so all of them must be plain ints. */
    private void chooseVariables() {
        Map<Integer, List<Element>> declarations = new HashMap<>();
        Set<Element> ofBits = new HashSet<>();
        new TreePathScanner<Void, Void>() {
            @Override
            public Void visitCompoundAssignment(CompoundAssignmentTree assignment, Void unused) {
                if (isOfBits(assignment)) {
                    ofBits.add(trees.getElement(new TreePath(getCurrentPath(), assignment.getVariable())));
                }
                return super.visitCompoundAssignment(assignment, unused);
            }

            @Override
            public Void visitVariable(VariableTree variable, Void unused) {
                if (variable.getType() != null) {
                    declarations.computeIfAbsent(start(variable.getType()), at -> new ArrayList<>())
                        .add(trees.getElement(getCurrentPath()));
                }
                return super.visitVariable(variable, unused);
            }
        }.scan(new TreePath(unit), null);
        declarations.forEach((start, variables) -> {
            if (start >= 0 && variables.stream().allMatch(one -> isPlainInt(one) && !ofBits.contains(one))) {
                types.add(start);
                widened.addAll(variables);
            }
        });
    }

    private static boolean isPlainInt(Element variable) {
        boolean isField = variable.getKind() == ElementKind.FIELD
            && variable.getEnclosingElement().getKind() == ElementKind.CLASS;
        return (isField || variable.getKind() == ElementKind.LOCAL_VARIABLE)
            && variable.asType().getKind() == TypeKind.INT;
    }

    @Override
    public Void scan(Tree tree, Void unused) {
        if (!(tree instanceof ExpressionTree) || end(tree) < 0) {
            return super.scan(tree, unused);
        }
        TreePath parent = getCurrentPath();
        TreePath path = new TreePath(parent, tree);
        String cast = null;
        if (isArithmetic(parent) && ((BinaryTree) parent.getLeaf()).getLeftOperand() == tree) {
            cast = "(long)(";
        } else if (isWide(path) && !takesLong(parent, tree)) {
            cast = "(int)(";
        }
        if (cast != null) {
            insertions.merge(start(tree), cast, String::concat);
        }
        super.scan(tree, unused);
        if (cast != null) {
            insertions.merge(end(tree), ")", String::concat);
        }
        return null;
    }

    private boolean isArithmetic(TreePath path) {
        Tree.Kind kind = path.getLeaf().getKind();
        boolean mayOverflow = kind == Tree.Kind.PLUS || kind == Tree.Kind.MINUS || kind == Tree.Kind.MULTIPLY;
        return mayOverflow && isInt(path);
    }

    private boolean isInt(TreePath path) {
        TypeMirror type = trees.getTypeMirror(path);
        return type != null && type.getKind() == TypeKind.INT;
    }

    /** Whether an expression was an int, and is a long in the copy. */
    private boolean isWide(TreePath path) {
        if (!isInt(path)) {
            return false;
        }
        if (isArithmetic(path)) {
            return true;
        }
        Tree.Kind kind = path.getLeaf().getKind();
        if (kind == Tree.Kind.IDENTIFIER || kind == Tree.Kind.MEMBER_SELECT) {
            return widened.contains(trees.getElement(path));
        }
        return carried(path).stream().anyMatch(part -> isWide(new TreePath(path, part)));
    }

    /** The parts of an expression whose type it takes. */
    private List<? extends Tree> carried(TreePath path) {
        Tree tree = path.getLeaf();
        if (tree instanceof ParenthesizedTree) {
            boolean isSelector = path.getParentPath().getLeaf().getKind().name().startsWith("SWITCH");
            return isSelector ? List.of() : List.of(((ParenthesizedTree) tree).getExpression());
        } else if (tree instanceof UnaryTree) {
            return List.of(((UnaryTree) tree).getExpression());
        } else if (tree instanceof AssignmentTree) {
            return List.of(((AssignmentTree) tree).getVariable());
        } else if (tree instanceof CompoundAssignmentTree) {
            return List.of(((CompoundAssignmentTree) tree).getVariable());
        } else if (tree instanceof ConditionalExpressionTree && isInt(path)) {
            ConditionalExpressionTree choice = (ConditionalExpressionTree) tree;
            return List.of(choice.getTrueExpression(), choice.getFalseExpression());
        } else if (tree.getKind() == Tree.Kind.DIVIDE || tree.getKind() == Tree.Kind.REMAINDER) {
            return List.of(((BinaryTree) tree).getLeftOperand(), ((BinaryTree) tree).getRightOperand());
        } else if (tree instanceof MethodInvocationTree && isOfJava(path, OVERLOADED, "java.lang.Math")) {
            return ((MethodInvocationTree) tree).getArguments();
        }
        return List.of();
    }

    private boolean isOfJava(TreePath call, Set<String> names, String owner) {
        Element method = trees.getElement(call);
        return names.contains(method.getSimpleName().toString())
            && method.getEnclosingElement().toString().startsWith(owner);
    }

    /** Whether a long may stand where this part of its parent is. */
    private boolean takesLong(TreePath parent, Tree part) {
        Tree tree = parent.getLeaf();
        if (carried(parent).contains(part)) {
            return true;
        }
        switch (tree.getKind()) {
            case EXPRESSION_STATEMENT:
            case TYPE_CAST:
                return true;
            case VARIABLE:
                return widened.contains(trees.getElement(parent)) || isRoomy(trees.getTypeMirror(parent));
            case ASSIGNMENT:
                return isWide(parent) || isRoomy(trees.getTypeMirror(parent));
            case RETURN:
                return isRoomy(returnType(parent));
            case METHOD_INVOCATION:
                return isOfJava(parent, PRINTERS, "java.") || isRoomy(parameterType(parent, part));
            default:
                boolean isOperation = tree instanceof CompoundAssignmentTree || tree instanceof BinaryTree;
                return isOperation && !isOfBits(tree);
        }
    }

    /** Bits and shifts keep their 32-bit meaning. */
    private static boolean isOfBits(Tree operation) {
        return operation.getKind().name().matches("(.*SHIFT|AND|OR|XOR)(_ASSIGNMENT)?");
    }

    private static boolean isRoomy(TypeMirror type) {
        return type != null && (type.getKind() == TypeKind.LONG || type.getKind() == TypeKind.DOUBLE);
    }

    private TypeMirror parameterType(TreePath call, Tree argument) {
        ExecutableElement method = (ExecutableElement) trees.getElement(call);
        int place = ((MethodInvocationTree) call.getLeaf()).getArguments().indexOf(argument);
        return place >= 0 && !method.isVarArgs() ? method.getParameters().get(place).asType() : null;
    }

    private TypeMirror returnType(TreePath statement) {
        TreePath path = statement;
        while (!(path.getLeaf() instanceof MethodTree)) {
            if (path.getLeaf().getKind() == Tree.Kind.LAMBDA_EXPRESSION) {
                return null;
            }
            path = path.getParentPath();
        }
        return ((ExecutableElement) trees.getElement(path)).getReturnType();
    }

    private int start(Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    private int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    private String rewritten() throws IOException {
        String source = unit.getSourceFile().getCharContent(true).toString();
        StringBuilder copy = new StringBuilder();
        int at = 0;
        while (at < source.length()) {
            copy.append(insertions.getOrDefault(at, ""));
            boolean isType = types.contains(at) && source.startsWith("int", at);
            copy.append(isType ? "long" : source.substring(at, at + 1));
            at += isType ? "int".length() : 1;
        }
        return copy.toString();
    }
}
