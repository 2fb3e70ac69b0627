// A Yarn Spinner script that takes typed lines: `dotnet run -- FOLDER`, where FOLDER is a packed story.
using Yarn;
using Yarn.Compiler;

var script = Compiler.Compile(CompilationJob.CreateFromFiles(Path.Combine(AppContext.BaseDirectory, "toll.yarn")));
string Words(Line line) => script.StringTable[line.ID].text;

var offered = Array.Empty<OptionSet.Option>();
var hasEnded = false;
var dialogue = new Dialogue(new MemoryVariableStore())
{
    LineHandler = line => Console.WriteLine(Words(line)),
    OptionsHandler = set => offered = set.Options.Where(option => option.IsAvailable).ToArray(),
    CommandHandler = _ => { },
    NodeCompleteHandler = _ => { },
    DialogueCompleteHandler = () => hasEnded = true,
};
dialogue.SetProgram(script.Program);
dialogue.SetNode("Start");

using var offbook = Offbook.Connection.Launch(args[0]);
while (!hasEnded)
{
    dialogue.Continue();
    while (offered.Length > 0)
    {
        if (Console.ReadLine() is not { } typed)
            return;
        var options = offered.Select(option => Words(option.Line)).ToArray();
        var index = (await offbook.Main.Match(typed, options)).Match;
        if (index < 0)
        {
            Console.WriteLine($"You could say: {string.Join(" / ", options)}");
            continue;
        }
        dialogue.SetSelectedOption(offered[index].ID);
        offered = Array.Empty<OptionSet.Option>();
    }
}
