using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;

namespace Offbook.Samples
{
    /// <summary>Pack a story into Assets/StreamingAssets/offbook, add this to any object, and press Play.</summary>
    public class Talk : MonoBehaviour
    {
        const int ShownLines = 14;

        [Tooltip("The address of `offbook serve`. If it is empty, the packed story is played.")]
        public string server = "";

        readonly List<string> transcript = new List<string>();
        Connection story;
        About about;
        IReadOnlyList<MenuItem> menu = Array.Empty<MenuItem>();
        bool hasEnded;
        string typed = "";

        void Start()
        {
            var options = new ConnectionOptions { OnErrorOutput = line => Debug.LogWarning(line) };
            story = server == ""
                ? Connection.Launch(Path.Combine(Application.streamingAssetsPath, "offbook"), null, options)
                : Connection.Connect(server, null, options);
            Show(story.Opening);
        }

        void OnDestroy() => story?.Dispose();

        void OnGUI()
        {
            var plain = new GUIStyle(GUI.skin.label) { richText = false }; // what players type stays text
            GUILayout.Label(string.Join("\n", transcript.Skip(transcript.Count - ShownLines)), plain);
            foreach (var item in menu)
                if (GUILayout.Button(item.Text))
                    Show(story.Main.Choose(item));
            foreach (var scene in about?.Scenes ?? Array.Empty<string>())
                if (GUILayout.Button(WayTo(scene)))
                    Show(story.Main.Enter(scene));
            typed = GUILayout.TextField(typed, 1000);
            if (GUILayout.Button("Say") && typed != "")
            {
                transcript.Add("> " + typed);
                Show(hasEnded ? MoveOn(typed) : story.Main.Say(typed));
                typed = "";
            }
        }

        static string WayTo(string scene) => $"Go to the {scene.Replace('_', ' ')}.";

        /// <summary>Once nobody is listening, a typed line chooses among the game's own options.</summary>
        async Task<Reply> MoveOn(string line)
        {
            var reply = await story.Main.Match(line, about.Scenes.Select(WayTo));
            return reply.Match < 0 ? reply : await story.Main.Enter(about.Scenes[reply.Match]);
        }

        async void Show(Task<Reply> call)
        {
            try
            {
                var reply = await call;
                (about, menu, hasEnded) = (reply.About ?? about, reply.Menu, reply.Ended);
                if (reply.Note != "")
                    transcript.Add(reply.Note);
                foreach (var row in reply.Events.Where(row => row.Kind == Kind.Say))
                    transcript.Add(about.Cast.TryGetValue(row.Role, out var name) ? $"{name}: {row.Text}" : row.Text);
                if (hasEnded)
                    transcript.Add("THE END");
            }
            catch (OffbookException error)
            {
                transcript.Add(error.Message);
            }
        }
    }
}
