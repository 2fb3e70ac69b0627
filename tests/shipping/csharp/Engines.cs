// Stand-ins for the few parts of Unity and Godot that the sample uses, or whose names could clash.
// They show that the code is sound C#, and nothing about how it runs in an engine.
using System;

namespace UnityEngine
{
    public class MonoBehaviour { }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public static class Application { public static string streamingAssetsPath => ""; }
    public static class Debug { public static void LogWarning(object message) { } }
    public class GUIStyle { public GUIStyle(GUIStyle other) { } public bool richText { get; set; } }
    public class GUISkin { public GUIStyle label => null; }
    public static class GUI { public static GUISkin skin => null; }

    public static class GUILayout
    {
        public static void Label(string text, GUIStyle style) { }
        public static bool Button(string text) => false;
        public static string TextField(string text, int maxLength) => text;
    }
}

namespace UnityEngine.SceneManagement { public struct Scene { } }

namespace Godot { public class Json { } }

namespace Game
{
    using Godot;
    using Offbook;
    using UnityEngine.SceneManagement;

    // This would not compile if the client had either name.
    public class UsesAll
    {
        public Scene Level;
        public Json Settings;
        public OffbookScene Talk;
    }
}
