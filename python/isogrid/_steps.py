Numbers = float
__all__ = []
