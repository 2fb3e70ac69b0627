#nullable enable

namespace Offbook
{
    /// <summary>How to open a scene.</summary>
    public sealed class Start
    {
        /// <summary>The player's role, if not the story's default.</summary>
        public string? Player { get; set; }

        /// <summary>The same seed and calls give the same replies.</summary>
        public long Seed { get; set; }

        /// <summary>Whether the game carries out the characters' acts, and reports on them.</summary>
        public bool Engine { get; set; }

        /// <summary>The translation to play in.</summary>
        public string? Locale { get; set; }
    }
}
