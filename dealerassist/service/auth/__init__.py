"""Who someone is: logins, PINs and passwords, lock-outs and signatures."""
