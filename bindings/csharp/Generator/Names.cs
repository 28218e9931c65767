using System.Security;
using System.Text.RegularExpressions;

namespace Generator;

/// <summary>What C# calls each name and type of the header.</summary>
internal static class Names
{
    public static readonly string[] Enums =
    [
        "STATUS",
        "FORMAT",
        "TRAJECTORY_KIND",
        "CURVE_KIND",
        "FRAME_MODE",
        "BLEND",
        "KEEP",
        "ANCHOR",
        "INTERPOLATION",
        "AXIS",
        "LAYOUT",
        "WRAP",
        "RUN_ENDS",
        "EASING",
    ];

    public static string Pascal(string name) =>
        string.Concat(name.Split('_').Select(word => char.ToUpperInvariant(word[0]) + word[1..].ToLowerInvariant()))
            .Replace("2d", "2D");

    public static string Camel(string name) =>
        name == "out" ? "output" : char.ToLowerInvariant(name[0]) + Pascal(name)[1..];

    public static bool IsHandle(Variable variable) =>
        variable.Type is "ArcwayCurve" or "ArcwayPath" or "ArcwayProfile" or "ArcwaySlot" or "ArcwayTrajectory";

    public static string Type(string type) => type switch
    {
        "double" or "float" or "void" => type,
        "char" or "uint8_t" => "byte",
        "int32_t" or "ArcwayStatus" => "int",
        "uint32_t" => "uint",
        "int64_t" => "long",
        "uint64_t" => "ulong",
        "size_t" => "nuint",
        "ArcwayVec3" => "Vector3d",
        "ArcwayQuat" => "Quaterniond",
        "ArcwayBounds" => "ArcBounds", // Every engine has a Bounds.
        "ArcwayAllocator" => "NativeAllocator", // Unity has an Allocator.
        "ArcwayCrowd" => "NativeCrowd",
        _ when type.StartsWith("Arcway", StringComparison.Ordinal) => type["Arcway".Length..],
        _ => throw new NotSupportedException($"the header's type {type} has no C# name"),
    };

    /// <summary>The type as it crosses to C. Burst takes only numbers and pointers.</summary>
    public static string Raw(Variable variable) => IsHandle(variable)
        ? "IntPtr" + new string('*', variable.Stars - 1)
        : Type(variable.Type) + new string('*', variable.Stars);

    /// <summary>The type of the value as C# has it: C has one type for flags, enums and indices.</summary>
    public static string Friendly(Variable variable, string owner) => (variable.Type, variable.Name) switch
    {
        _ when IsHandle(variable) => "Arc" + Type(variable.Type),
        ("uint32_t", "closed" or "enveloped" or "passed" or "planar" or "arrived") => "bool",
        ("uint32_t", "use_speed_channel" or "face_tangent") => "bool",
        ("uint32_t", "kind") => owner.Contains("urve") ? "CurveKind" : "TrajectoryKind",
        ("uint32_t", "forward_axis" or "up_axis") => "Axis",
        ("uint32_t", "ends") => "RunEnds",
        ("uint32_t", var name) when Enums.Contains(name.ToUpperInvariant()) => Pascal(name),
        ("uint32_t" or "size_t", _) => "int",
        _ => Type(variable.Type),
    };

    public static string Summary(string doc)
    {
        var text = Regex.Replace(SecurityElement.Escape(doc).Replace("&apos;", "'"), "`(.*?)`", Code);
        return $"/// <summary>{text}</summary>";
    }

    private static string Code(Match found)
    {
        var code = found.Groups[1].Value;
        var group = Enums.FirstOrDefault(each => code.StartsWith($"ARCWAY_{each}_", StringComparison.Ordinal));
        if (group != null)
        {
            var member = code[$"ARCWAY_{group}_".Length..];
            return $"<see cref=\"Arcway.{Pascal(group)}{(member == "*" ? "" : "." + Pascal(member))}\"/>";
        }
        var isName = Regex.IsMatch(code, "^[a-z_]+$");
        return $"<c>{(isName ? Pascal(code) : Regex.Replace(code, @"Arcway\w+", type => Type(type.Value)))}</c>";
    }
}
