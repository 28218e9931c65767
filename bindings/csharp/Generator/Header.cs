using System.Text.RegularExpressions;

namespace Generator;

/// <summary>A field, parameter or result. Its type is C's, without qualifiers or stars.</summary>
internal sealed record Variable(string Name, string Type, int Stars, bool Const, string Doc);

internal sealed record Constant(string Name, string Value, string Doc);

internal sealed record Struct(string Name, Variable[] Fields, string Doc);

internal sealed record Function(Variable Result, Variable[] Parameters)
{
    public string Name => Result.Name;

    public bool Has(string parameter) => Parameters.Any(each => each.Name == parameter);
}

/// <summary>What cbindgen wrote.</summary>
internal sealed class Header(string text)
{
    private const string Comment = @"(?:/\*\*(?<doc>(?:(?!\*/).)*)\*/\s*)?";

    public Constant[] Constants { get; } =
    [
        .. Find(text, @"^#define ARCWAY_(?<name>\w+) (?<value>\d+)$")
            .Select(found => new Constant(Part(found, "name"), Part(found, "value"), Doc(found))),
    ];

    public Struct[] Structs { get; } =
    [
        .. Find(text, @"^typedef struct (?<name>\w+) \{(?<body>.*?)^\}").Select(found => new Struct(
            Part(found, "name"),
            [
                .. Find(WithoutSignatures(Part(found, "body")), @"(?<field>\w[\w *]+);")
                    .Select(field => Parse(Part(field, "field"), Doc(field))),
            ],
            Doc(found))),
    ];

    public Function[] Functions { get; } =
    [
        .. Find(text, @"^(?<head>\w[\w *]+arcway_\w+)\((?<list>[^)]*)\);").Select(found => new Function(
            Parse(Part(found, "head"), Doc(found)),
            [.. Part(found, "list").Split(',').Where(each => each != "void").Select(each => Parse(each, ""))])),
    ];

    public bool IsSized(string type) => Structs.Any(each => each.Name == type && each.Fields[0].Name == "size");

    /// <summary>A function pointer crosses as any other pointer does.</summary>
    private static string WithoutSignatures(string fields) =>
        Regex.Replace(fields, @"\w[\w *]*\(\*(\w+)\)\([^)]*\);", "void *$1;");

    private static MatchCollection Find(string text, string pattern) =>
        Regex.Matches(text.ReplaceLineEndings("\n"), Comment + pattern, RegexOptions.Singleline | RegexOptions.Multiline);

    private static string Part(Match found, string name) => found.Groups[name].Value;

    private static string Doc(Match found) => Regex.Replace(Part(found, "doc"), @"\n *\*", "").Trim();

    private static Variable Parse(string text, string doc)
    {
        var words = Regex.Matches(text, @"\w+").Select(word => word.Value).ToArray();
        var type = words.First(word => word is not ("const" or "struct"));
        return new Variable(words[^1], type, text.Count(letter => letter == '*'), words[0] == "const", doc);
    }
}
