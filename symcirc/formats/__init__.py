"""Reading and writing: text, SymPy, LaTeX, ONNX, arrays and tables."""
