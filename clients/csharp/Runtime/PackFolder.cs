#nullable enable
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;

namespace Offbook
{
    /// <summary>What <c>offbook pack</c> writes: a folder for each target, or one program by itself.</summary>
    internal static class PackFolder
    {
        /// <summary>Returns the path of the program that this machine can run.</summary>
        public static string Program(string folder)
        {
            var targets = Targets();
            var name = RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? "offbook.exe" : "offbook";
            return targets.Append("")
                .Select(target => Path.GetFullPath(Path.Combine(folder, target, name)))
                .FirstOrDefault(File.Exists) ?? throw new FileNotFoundException(
                    $"There is no program for this machine in {folder}. "
                    + $"Make it with: offbook pack STORY -o \"{folder}\" --for {targets[0]}");
        }

        /// <summary>The best comes first. Windows and macOS on Arm can run programs for x86-64.</summary>
        static string[] Targets()
        {
            var isArm = RuntimeInformation.ProcessArchitecture == Architecture.Arm64;
            if (RuntimeInformation.IsOSPlatform(OSPlatform.Windows))
                return new[] { "windows-x86_64" };
            if (!RuntimeInformation.IsOSPlatform(OSPlatform.OSX))
                return new[] { isArm ? "linux-arm64" : "linux-x86_64" };
            // A game for Intel may itself be running on Apple silicon.
            return isArm ? new[] { "macos-arm64", "macos-x86_64" } : new[] { "macos-x86_64", "macos-arm64" };
        }
    }
}
