#nullable enable
using System;
using System.Linq;
using System.Reflection;
using Arcway;

namespace Tests
{
    /// <summary>Runs each public static method of each class whose name ends in "Tests".</summary>
    internal static class Check
    {
        /// <summary>The checkout.</summary>
        public static string Root { get; private set; } = "";

        public static void True(bool condition, string what)
        {
            if (!condition)
            {
                throw new InvalidOperationException("expected: " + what);
            }
        }

        public static void Equal<T>(T actual, T expected) => True(Equals(actual, expected), $"{expected}, not {actual}");

        public static void Near(double actual, double expected, double within = 1e-9) =>
            True(Math.Abs(actual - expected) <= within, $"{expected}, not {actual}");

        public static void Near(Vector3d actual, Vector3d expected, double within = 1e-5) =>
            True((actual - expected).Length() <= within, $"{expected}, not {actual}");

        public static T Throws<T>(Action action)
            where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException("expected a " + typeof(T).Name);
        }

        public static void NoGarbage(Action action)
        {
            action();
            var before = GC.GetAllocatedBytesForCurrentThread();
            for (var i = 0; i < 200; i++)
            {
                action();
            }
            Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        }

        private static int Main(string[] arguments)
        {
            Root = arguments[0];
            var tests = typeof(Check).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            var failed = tests.Count(Fails);
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed == 0 ? 0 : 1;
        }

        private static bool Fails(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                return false;
            }
            catch (TargetInvocationException failure)
            {
                Console.Error.WriteLine($"{test.Name}: {failure.InnerException}");
                return true;
            }
        }
    }
}
