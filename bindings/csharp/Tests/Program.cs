using Layersim.Tests;

switch (args)
{
    case ["test", var cases, var mesh]:
        Cases.Play(cases);
        Calls.Run(mesh);
        return 0;
    case ["city", var folder]:
        City.Time(folder);
        return 0;
    default:
        Console.Error.WriteLine("usage: Tests test CASES MESH_MAP | city FOLDER");
        return 2;
}
