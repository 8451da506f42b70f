"""The model file and the ONNX export: plain records in and out."""
