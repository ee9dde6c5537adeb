using System.Collections;
using System.Globalization;
using System.Text.Json;
using System.Text.Json.Nodes;
using Google.Protobuf;
using Google.Protobuf.Reflection;

namespace Baize.Tests.Core;

/// <summary>Matches messages against the patterns of one script, and holds that script's variables.</summary>
internal sealed class Pattern
{
    private readonly Dictionary<string, object> _variables = [];

    public void Match(JsonNode pattern, IMessage message, string path = "")
    {
        Assert.True(message != null, $"{path} is not set");
        foreach ((string name, JsonNode expected) in pattern.AsObject())
        {
            FieldDescriptor field =
                message.Descriptor.Fields.InDeclarationOrder().Single(each => each.JsonName == name);
            object value = field.Accessor.GetValue(message);
            bool isSet = field.HasPresence ? field.Accessor.HasValue(message) : !IsEmpty(value);
            string place = $"{path}.{name}";
            if (expected == null)
            {
                Assert.False(isSet, $"{place} is set to {value}");
            }
            else if (field.IsRepeated)
            {
                MatchList(expected, ((IList)value).Cast<object>().ToList(), place, field);
            }
            else
            {
                Assert.True(isSet || !field.HasPresence || value is not string, $"{place} is not set");
                MatchValue(expected, value, place, field);
            }
        }
    }

    public void MatchList(JsonNode patterns, IReadOnlyList<object> values, string path, FieldDescriptor field = null)
    {
        Assert.True(patterns.AsArray().Count == values.Count, $"{path} is [{string.Join(", ", values)}]");
        for (int i = 0; i < values.Count; i++)
        {
            MatchValue(patterns[i], values[i], $"{path}[{i}]", field);
        }
    }

    private static bool IsEmpty(object value) => value is "" or IList { Count: 0 } or ByteString { Length: 0 };

    private void MatchValue(JsonNode expected, object value, string path, FieldDescriptor field)
    {
        if (expected is JsonObject)
        {
            Match(expected, (IMessage)value, path);
            return;
        }
        if (expected.GetValueKind() == JsonValueKind.String && ((string)expected).StartsWith('$'))
        {
            MatchVariable((string)expected, value, path);
            return;
        }
        bool matches = value switch
        {
            Enum => field.EnumType.FindValueByName((string)expected).Number == (int)value,
            ByteString bytes => bytes.ToBase64() == (string)expected,
            string text => text == (string)expected,
            bool flag => flag == (bool)expected,
            double number => number == (double)expected,
            _ => Convert.ToDecimal(value, CultureInfo.InvariantCulture) == (decimal)expected,
        };
        Assert.True(matches, $"{path} is {value}, not {expected}");
    }

    private void MatchVariable(string name, object value, string path)
    {
        if (!_variables.TryGetValue(name, out object bound))
        {
            Assert.False(value is "" or 0UL or 0U, $"{path} is empty");
            Assert.DoesNotContain(value, _variables.Values);
            _variables[name] = bound = value;
        }
        Assert.True(bound.Equals(value), $"{path} is {value}, but {name} is {bound}");
    }
}
