using static Generator.Names;

namespace Generator;

/// <summary>The header's enums, structs and imports.</summary>
internal static class Declarations
{
    public static IEnumerable<string> Block(string head, IEnumerable<string> body) =>
        [head, "{", .. body.Select(line => line == "" || line[0] == '#' ? line : "    " + line), "}"];

    public static IEnumerable<string> Spaced(IEnumerable<IEnumerable<string>> items) =>
        items.SelectMany(item => item.Prepend("")).Skip(1);

    public static IEnumerable<string> Enums(Header header) => Spaced(header.Constants
        .Where(constant => !constant.Name.StartsWith("VERSION", StringComparison.Ordinal))
        .GroupBy(constant => Names.Enums.FirstOrDefault(each => constant.Name.StartsWith(each, StringComparison.Ordinal))
            ?? throw new NotSupportedException($"add the enum of ARCWAY_{constant.Name} to Names.Enums"))
        .Select(group => Block(
                $"public enum {Pascal(group.Key)}",
                group.SelectMany(each => new[] { Summary(each.Doc), $"{Pascal(each.Name[(group.Key.Length + 1)..])} = {each.Value}," }))
            .Prepend($"/// <summary>The values of <c>ARCWAY_{group.Key}_*</c>.</summary>")));

    public static IEnumerable<string> Structs(Header header) => Spaced(header.Structs.Select(each =>
        each.Fields.Any(field => field.Stars > 0)
            ? Block($"internal unsafe struct {Type(each.Name)}", each.Fields.Select(field => $"public {Raw(field)} {Pascal(field.Name)};"))
            : [
                Summary(each.Doc.Replace(" but `size`", "")),
                "[Serializable, StructLayout(LayoutKind.Sequential)]",
                .. Block($"public partial struct {Type(each.Name)}", each.Fields.SelectMany(field => Field(field, each.Name)).Concat(Text(Type(each.Name), each.Fields))),
            ]));

    public static IEnumerable<string> Imports(Header header)
    {
        string Version(string part) => header.Constants.Single(each => each.Name == "VERSION_" + part).Value;
        string[] constants =
        [
            "#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR",
            "private const string Library = \"__Internal\";",
            "#else",
            "private const string Library = \"arcway\";",
            "#endif",
            $"public const int HeaderVersion = {Version("MAJOR")} * 1000000 + {Version("MINOR")} * 1000 + {Version("PATCH")};",
        ];
        return Block("internal static unsafe class Native", Spaced(header.Functions.Select(Import).Prepend(constants)));
    }

    private static IEnumerable<string> Import(Function function) =>
    [
        .. BriefCalls.Has(function)
            ? new[] { "#if NET8_0_OR_GREATER", "[SuppressGCTransition]", "#endif" }
            : [],
        "[DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]",
        $"public static extern {Raw(function.Result)} {function.Name}("
            + string.Join(", ", function.Parameters.Select(each => $"{Raw(each)} {Camel(each.Name)}")) + ");",
    ];

    private static bool IsHidden(Variable field) =>
        field.Name is "size" or "layout" || field.Name.StartsWith("reserved", StringComparison.Ordinal);

    /// <summary>A ToString that shows the fields. The vector has its own.</summary>
    private static string[] Text(string type, IEnumerable<Variable> fields)
    {
        var shown = fields.Where(field => !IsHidden(field)).Select(field => $"{Pascal(field.Name)} = {{{Pascal(field.Name)}}}");
        return type == "Vector3d" ? [] :
        [
            "/// <inheritdoc/>",
            "public override readonly string ToString() => FormattableString.Invariant($\"{{ " + string.Join(", ", shown) + " }}\");",
        ];
    }

    private static string[] Field(Variable field, string owner)
    {
        var (name, hidden, type) = (Pascal(field.Name), Camel(field.Name), Friendly(field, owner));
        var summary = Summary(field.Doc == "" ? $"The {field.Name} component." : field.Doc);
        return IsHidden(field) ? [$"internal {type} {name};"]
            : type != "bool" ? [summary, $"public {type} {name};"]
            : [
                $"private uint {hidden};",
                summary.Replace(">1 ", ">True ").Replace("otherwise 0", "otherwise false"),
                $"public bool {name} {{ readonly get => {hidden} != 0; set => {hidden} = value ? 1u : 0u; }}",
            ];
    }
}
