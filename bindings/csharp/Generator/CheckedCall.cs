using static Generator.Names;

namespace Generator;

/// <summary>
/// The safe form of one call: it holds its handles, takes spans and checks their lengths, returns
/// its output and throws on failure.
/// </summary>
internal sealed class CheckedCall
{
    private readonly Header header;
    private readonly Function function;
    private readonly List<string> parameters = [], before = [], pins = [], checks = [], after = [];
    private string resultType = "void", result = "";

    private CheckedCall(Header header, Function function) => (this.header, this.function) = (header, function);

    /// <summary>The span whose length is the call's `count`.</summary>
    private Variable? Counted => function.Parameters.FirstOrDefault(each => IsSpan(each) && !IsOptional(each));

    public static IEnumerable<string> All(Header header) => Declarations.Block(
        "internal static unsafe class Calls",
        Declarations.Spaced(header.Functions.Where(IsRegular).Select(each => new CheckedCall(header, each).Lines())));

    /// <summary>The rest are called through their imports.</summary>
    private static bool IsRegular(Function function) =>
        function.Result.Type is not ("void" or "char") && !function.Has("parts") && !function.Has("crowd")
        && function.Name is not ("arcway_path_ahead" or "arcway_path_transforms" or "arcway_slot_publish_if")
        && function.Name is not ("arcway_set_allocator" or "arcway_path_view");

    private static bool IsOptional(Variable variable) => variable.Name is "keys" or "speed_changes" or "weave";

    private bool IsSpan(Variable variable) => variable.Stars == 1 && !IsHandle(variable) && variable.Name switch
    {
        "out" => function.Has("count") || function.Has("capacity"),
        "arrive" or "leave" or "buffer" => true,
        "options" or "limits" or "axis" => false,
        var name => name.EndsWith('s'),
    };

    private IEnumerable<string> Lines()
    {
        var owner = BriefCalls.Has(function) ? "Brief" : "Native";
        var call = $"{owner}.{function.Name}({string.Join(", ", function.Parameters.Select(Argument))})";
        if (function.Result.Type == "ArcwayStatus")
        {
            call = $"ArcwayException.Check({call});";
        }
        else
        {
            (resultType, result) = (Friendly(function.Result, ""), "result");
            call = $"var result = ({resultType}){call};";
        }
        string[] pinned = pins.Count == 0 ? [call] : [.. pins[..^1], .. Declarations.Block(pins[^1], [.. checks, call])];
        return Declarations.Block(
                $"public static {resultType} {Pascal(function.Name["arcway_".Length..])}({string.Join(", ", parameters)})",
                [.. before, .. pinned, .. after, .. result == "" ? [] : new[] { $"return {result};" }])
            .Prepend("[MethodImpl(MethodImplOptions.AggressiveInlining)]");
    }

    /// <summary>Adds what one C parameter needs, and gives the expression to pass for it.</summary>
    private string Argument(Variable variable)
    {
        var (name, type) = (Camel(variable.Name), Friendly(variable, function.Name));
        if (IsSpan(variable))
        {
            return Span(variable, name, type);
        }
        if (variable.Stars == 0)
        {
            return Number(variable, name, type);
        }
        if (IsHandle(variable) && variable.Stars == 1)
        {
            var optional = IsOptional(variable);
            parameters.Add($"{type}{(optional ? "?" : "")} {name}");
            before.Add($"var {name}Hold = {(optional ? $"{name} is null ? null : " : "")}ArcHandle.Enter({name}, nameof({name}));");
            after.Add($"GC.KeepAlive({name}Hold);");
            return optional ? $"{name}Hold?.Pointer ?? IntPtr.Zero" : $"{name}Hold.Pointer";
        }
        // These are passed in place, as a copy costs more than the call that reads it.
        if (variable.Name == "homing" || (variable.Const && type is "Leg" or "Frame"))
        {
            parameters.Add($"{(variable.Const ? "in" : "ref")} {type} {name}");
            pins.Add($"fixed ({type}* {name}At = &{name})");
            return name + "At";
        }
        (variable.Const ? parameters : before).Add(variable.Const ? $"{type} {name}" : Output(variable, name, type));
        if (header.IsSized(variable.Type))
        {
            before.Add($"{name}.Size = sizeof({type});");
        }
        return "&" + name;
    }

    private string Output(Variable variable, string name, string type)
    {
        var raw = Raw(variable)[..^1];
        resultType = type;
        result = IsHandle(variable) ? $"new {type}({name})"
            : raw == "nuint" ? $"Spans.Total({name})"
            : raw == type ? name : $"({type}){name}";
        if (IsHandle(variable))
        {
            before.Add("ArcLibrary.CheckVersion();");
        }
        return $"{raw} {name};";
    }

    private string Number(Variable variable, string name, string type)
    {
        var output = function.Parameters.FirstOrDefault(each => each.Name is "out" or "buffer");
        switch (variable.Name)
        {
            case "count" or "size" when Counted != null:
                return $"(nuint){Camel(Counted.Name)}.Length";
            case "marker_count":
                return "(nuint)markers.Length";
            case "capacity":
                return $"(nuint){Camel(output!.Name)}.Length";
            case "format":
                return "(uint)output.Format";
            case "stride":
                return output!.Type is "void" or "float" ? "(nuint)output.Stride" : $"(nuint)sizeof({Type(output.Type)})";
            default:
                parameters.Add($"{type} {name}");
                if (type == "int" && Raw(variable) != "int")
                {
                    before.Add($"Spans.NotNegative({name}, nameof({name}));");
                }
                return type == "bool" ? $"{name} ? 1u : 0u" : type == Raw(variable) ? name : $"({Raw(variable)}){name}";
        }
    }

    private string Span(Variable variable, string name, string type)
    {
        var vectors = variable.Type is "void" or "float";
        parameters.Add($"{(vectors ? "VectorSpan" : variable.Const ? $"ReadOnlySpan<{type}>" : $"Span<{type}>")} {name}");
        pins.Add($"fixed ({(vectors ? "byte" : type)}* {name}At = {name}{(vectors ? ".Bytes" : "")})");
        if (function.Has("count") && variable != Counted)
        {
            var rule = !variable.Const ? "Room" : IsOptional(variable) ? "SameOrNone" : "Same";
            before.Add($"Spans.{rule}({name}.Length, {Camel(Counted!.Name)}.Length, nameof({name}));");
        }
        foreach (var input in function.Parameters.Where(each => !variable.Const && each.Const && IsSpan(each)))
        {
            checks.Add($"Spans.Apart({Camel(input.Name)}, {name}{(vectors ? ".Bytes" : "")}, nameof({name}));");
        }
        return vectors ? $"({Raw(variable)}){name}At" : name + "At";
    }
}
