using static Generator.Declarations;
using static Generator.Names;

namespace Generator;

/// <summary>The calls that need not tell the collector, and their function pointers for Mono.</summary>
internal static class BriefCalls
{
    /// <summary>Calls that always return within about a microsecond, so the collector can wait.</summary>
    private static readonly string[] Brief =
    [
        "path_position",
        "path_tangent",
        "path_normal",
        "path_heading",
        "path_curvature",
        "path_frame",
        "path_kinematics",
        "path_parameter",
        "path_distance",
        "path_channel",
        "path_wrap",
        "path_version",
        "frame_rotation",
        "profile_state",
        "profile_time",
        "slot_version",
        "leg_sideways",
        "trajectory_position",
        "trajectory_velocity",
        "curve_position",
        "curve_derivative",
        "curve_second_derivative",
    ];

    public static bool Has(Function function) => Brief.Contains(function.Name["arcway_".Length..]);

    public static IEnumerable<string> All(Header header)
    {
        var functions = header.Functions.Where(Has).ToArray();
        var find = Block("public static void Find()", functions.Select(each =>
            $"{Field(each)} = ({Pointer(each)})AddressOf(new {Field(each)}Call(Native.{each.Name}));"));
        return Block("internal static unsafe partial class Brief", Spaced(functions.Select(Call).Append(find)))
            .Prepend("#if ARCWAY_POINTERS").Append("#endif");
    }

    private static string Field(Function function) => Camel(function.Name["arcway_".Length..]);

    private static string Pointer(Function function) =>
        $"delegate* unmanaged[Cdecl]<{string.Join(", ", function.Parameters.Append(function.Result).Select(Raw))}>";

    private static IEnumerable<string> Call(Function function)
    {
        var (field, result) = (Field(function), Raw(function.Result));
        var parameters = string.Join(", ", function.Parameters.Select(each => $"{Raw(each)} {Camel(each.Name)}"));
        var arguments = string.Join(", ", function.Parameters.Select(each => Camel(each.Name)));
        return
        [
            "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]",
            $"private delegate {result} {field}Call({parameters});",
            $"private static {Pointer(function)} {field};",
            "[MethodImpl(MethodImplOptions.AggressiveInlining)]",
            $"public static {result} {function.Name}({parameters}) =>",
            $"    {field} != null ? {field}({arguments}) : Native.{function.Name}({arguments});",
        ];
    }
}
