// A stand-in for the part of Unity that the sample and the manual use, with the same names and signatures. It draws
// nothing, and keeps what a script sets so that a test can look at it.

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object
    {
    }

    public sealed class GameObject : Object
    {
        public GameObject(string name)
        {
            this.name = name;
            transform = new Transform { gameObject = this };
        }

        public string name { get; set; }

        public Transform transform { get; }

        internal List<Component> Components { get; } = new();

        public T AddComponent<T>() where T : Component
        {
            T component = Activator.CreateInstance<T>();
            component.gameObject = this;
            Components.Add(component);
            return component;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }

        public Transform transform => gameObject.transform;
    }

    public class MonoBehaviour : Component
    {
    }

    public class Transform : Component
    {
        public Vector3 localPosition { get; set; }

        public Vector3 localScale { get; set; }

        internal List<Transform> Children { get; } = new();

        public void SetParent(Transform parent, bool worldPositionStays) => parent.Children.Add(this);
    }

    public sealed class SpriteRenderer : Component
    {
        public bool enabled { get; set; } = true;

        public int sortingOrder { get; set; }

        public Sprite sprite { get; set; }

        public Color color { get; set; }
    }

    public sealed class Sprite : Object
    {
        public Bounds bounds { get; internal set; }
    }

    public struct Bounds
    {
        public Vector3 size { get; set; }
    }

    public struct Vector3
    {
        public float x;
        public float y;
        public float z;

        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }
    }

    public struct Color
    {
        public static Color HSVToRGB(float H, float S, float V) => default;
    }

    public static class Time
    {
        public static float deltaTime { get; internal set; }
    }

    public static class Debug
    {
        public static void Log(object message) => Console.WriteLine(message);

        public static void LogWarning(object message) => Console.Error.WriteLine(message);
    }

    // The protocol has messages of these three names. NameClashes.cs shows that a script can still name Unity's.
    public struct Rect
    {
    }

    public sealed class Ping
    {
    }

    public class Cursor
    {
    }
}
