"""The allocation log, and videos and pictures drawn from it."""
